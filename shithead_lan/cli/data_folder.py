"""The data folder, for the commands that still pass one to the full screen."""

from shithead_lan.ui.tui.state.data_folder import DataFolder

StoredDataFolder = DataFolder
