# Four gateways on one base, and an attack as soon as there is a pack of Zealots.
# If that is held off, it takes a second base and adds Stalkers and Immortals.
name: Rush
game: starcraft
start: massing

states:
  massing:
    do: Make gateways and Zealots, and nothing else.
    may: [train, build, chrono, scout, defend, workers]
    tree:
      each:
        - action: defend
        - action: workers 18
  striking:
    do: Attack, and send every new unit after the rest.
    may: [train, build, chrono, scout, attack, workers, research, expand]
    tree:
      action: attack
  rebuilding:
    do: The rush is over. Hold at home, expand, and get better units.
    may: [train, build, research, expand, chrono, scout, defend, retreat, workers]
    tree:
      each:
        - selector:
            - {guard: stance != "defend", action: retreat}
            - action: defend
        - action: workers 44
        - set: {Plan: long game}

variables:
  Plan:
    about: whether the rush can still win
    choices: [all in, long game]
    start: all in
  PriorityUnit:
    about: the unit to save up for
    choices: [Zealot, Stalker, Adept, Immortal]
    start: Zealot

transitions:
  - from: massing
    to: striking
    when: you have about eight Zealots.
    guard: army_supply >= 16
    only_if: army_supply >= 6
  - from: striking
    to: rebuilding
    when: the enemy's army is larger than yours, or it has units that fly.
    guard: army_supply < 0.8 * enemy_army_supply or enemy_air_supply > 4 * stalkers + 4
  - from: rebuilding
    to: striking
    when: your army is large, and stronger than the enemy's.
    guard: supply_used >= 185 or (army_supply >= 56 and army_supply > 1.4 * enemy_army_supply)
    only_if: army_supply >= 16

tree:
  each:
    - name: long_game
      guard: Plan == "long game"
      each:
        - {guard: assimilators < 2 * bases and gas < 200, action: build assimilator}
        - {guard: cybernetics_cores == 0, action: build cybernetics core, save: true}
        - name: expand
          condition: you are safe, and have one base with minerals.
          guard: bases < 2 and not under_attack
          action: expand
          save: true
        - {guard: robotics_facilities == 0 and bases > 1, action: build robotics facility}
        - action: train immortal
        - action: train stalker 8
    - name: gateways
      condition: you have fewer than four gateways for each base.
      guard: gateways < 4 * bases
      action: build gateway
    - action: train zealot 8
    - action: chrono gateway

rules:
  - Take no gas and no second base while the rush can still win.
