"""`python -m shithead_lan`, for when the scripts folder is not on the PATH."""

from shithead_lan.cli.main import main

if __name__ == "__main__":
    main()
