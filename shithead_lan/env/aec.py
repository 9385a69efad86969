"""PettingZoo's agent-environment cycle, in which every seat is an agent."""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from shithead_lan.env.episode import Episode, encoding_for
from shithead_lan.env.observations import Vector
from shithead_lan.game.rules.model import Rules


class ShitheadEnv(AECEnv):  # type: ignore[misc]
    """Each episode is one game. One is dealt at once, so there is no wrong order of calls."""

    metadata: ClassVar = {"name": "shithead_v0", "render_modes": ["ansi"]}

    def __init__(self, rules: Rules, seats: int, render_mode: str | None) -> None:
        super().__init__()
        self._rules = rules
        self._rng = Random()
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        actions, observations = encoding_for(rules.for_game(1), seats)
        self.action_names = actions.names
        count = len(actions.names)
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (observations.size,), np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()
        self.state_space = spaces.Box(0, 1, self.state().shape, np.float32)

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._rng = Random(int(seed))
        self.agents = self.possible_agents[:]
        self._episode = Episode(self._rules, len(self.agents), self._rng)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._episode.seat]

    def observe(self, agent: str) -> dict[str, Any]:
        return self._episode.observe(self.possible_agents.index(agent))

    def state(self) -> Vector:
        """The whole game with the hidden cards, for a centralised critic."""
        return self._episode.state()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        episode = self._episode
        episode.make(episode.move_for(action))
        self.agent_selection = self.possible_agents[episode.seat]
        if episode.is_over:
            self._finish()

    def render(self) -> str | None:
        return self._episode.render() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _finish(self) -> None:
        episode = self._episode
        for seat, agent in enumerate(self.possible_agents):
            self.rewards[agent] = episode.reward(seat)
            self.terminations[agent] = True
            self.infos[agent] = {"place": episode.place(seat), "ending": episode.position.ending}
        self._accumulate_rewards()
