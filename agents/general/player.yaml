# The playbook for any game. Copy it, name what your game is about, and play with --playbook FILE.
name: Player
game: any
start: learn

states:
  learn:
    do: Find out how the game works. Try what its text suggests, and what you have not tried.
  pursue:
    do: Do more of what has scored.
  escape:
    do: Nothing new is happening. Do something of another kind.

variables:
  Goal:
    about: what you are trying to do now, in a few words
    start: learn the game

transitions:
  - {from: [learn, escape], to: pursue, when: you have just scored., guard: gained > 0}
  - {from: [learn, pursue], to: escape, when: nothing new has happened for a while., guard: stale_turns >= 8}
  - {from: escape, to: learn, when: something new has happened., guard: stale_turns == 0}

rules:
  - Answer a question before you do anything else.
  - Write your commands in the language of the game.
