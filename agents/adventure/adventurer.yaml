# The playbook for text adventures. Copy it, change it, and play with --playbook FILE.
# The model judges each `when`. A `guard` is code's opinion of the same thing: the model sees
# it as advice, and with --model none the first guard that holds decides.
name: Adventurer
game: adventure
start: explore

states:
  explore:
    do: Take exits that you have not tried, to find new rooms.
    prefer: [move]
  collect:
    do: Pick up what can be carried. Open containers and look inside.
    prefer: [take]
  solve:
    do: Work on one obstacle. Examine it, then try what you hold on it.
    prefer: [use, look]
  escape:
    do: You are in a loop. Do something that you have not done, or leave.
    prefer: [move]
  recover:
    do: Get safe. Make a light or go back. After a death, avoid what killed you.
    prefer: [use, move]

variables:
  Goal:
    about: what you are trying to do now, in a few words
    start: look around

transitions:
  - from: any
    to: recover
    when: you have just died, or it is dark.
    guard: died or dark
  - from: [explore, collect, solve]
    to: escape
    when: you go in circles, dwell on one thing, or find nothing new for a while.
    guard: stuck != "" or stale_turns >= 12
  - from: [explore, solve, escape]
    to: collect
    when: something here may be worth taking.
    guard: new_things > 0 and not dark and stuck == ""
  - from: [explore, collect, escape]
    to: solve
    when: something here is shut, locked, in the way or unexamined.
    guard: new_things == 0 and new_ideas > 0 and stale_turns < 8 and stuck == ""
  - from: [collect, solve]
    to: explore
    when: you have done what you can here.
    guard: new_things == 0 and (new_ideas == 0 or turns_in_tactic >= 6)
  - from: [escape, recover]
    to: explore
    when: you are safe and getting somewhere again.
    guard: stale_turns == 0 and not dark and not died or turns_in_tactic >= 8

rules:
  - Never wander in the dark without a light.
  - If three tries on one thing change nothing, leave it and come back later.
  - In rooms that look alike, drop something to mark one.
