# Grow behind a standing army, attack when it is clearly the larger, and pull out of a bad fight.
# Copy it with `kibitz playbook show balanced`, and play your copy with --playbook FILE.
# The model judges each `when` and `condition`. A `guard` beside one is code's opinion of it.
# A guard on its own is bookkeeping, and `only_if` rules out nonsense: code alone decides those.
name: Balanced
game: starcraft
start: defensive

states:
  defensive:
    do: Hold your bases. Grow the economy, the technology and the army together.
    may: [train, build, research, expand, chrono, scout, defend, workers]
    tree:
      action: defend
  aggressive:
    do: Attack with the whole army, and keep reinforcing it.
    may: [train, build, research, expand, chrono, scout, attack, workers]
    tree:
      action: attack
  retreating:
    do: Bring the army home alive, and replace its losses.
    may: [train, build, research, chrono, retreat, defend]
    tree:
      guard: stance != "defend"
      action: retreat

variables:
  PriorityUnit:
    about: the unit to save up for. Stalker against air, Immortal against Stalkers, Colossus against Zealots.
    choices: [Zealot, Stalker, Adept, Immortal, Colossus, Void Ray, Carrier]
    start: Stalker

transitions:
  - from: defensive
    to: aggressive
    when: your army is large (70 supply or more) and clearly stronger than the enemy's.
    guard: >-
      supply_used >= 188 or (army_supply >= 70 and army_supply > 1.5 * enemy_army_supply
      and enemy_at_base < 6 and turns_in_tactic >= 3 and (enemy_bases < 3 or army_supply >= 90))
    only_if: army_supply >= 30
  - from: aggressive
    to: retreating
    when: the enemy is reinforced and matches your army, or is much stronger.
    guard: >-
      (enemy_reinforced and enemy_at_army > army_supply)
      or army_supply < 0.6 * enemy_army_supply
    only_if: enemy_army_supply > 0.5 * army_supply or enemy_reinforced
  - from: aggressive
    to: defensive
    when: the attack is spent, or a strong enemy is in your bases.
    guard: army_supply < 24 or (enemy_at_base > 0.4 * army_supply and enemy_at_army == 0)
  - from: retreating
    to: defensive
    when: the army is home.
    guard: stance == "defend"

tree:
  each:
    - name: enemy_air
      condition: a good part of the enemy's army flies.
      guard: enemy_air_supply > 0.25 * enemy_army_supply
      set: {PriorityUnit: Stalker}
    - guard: enemy_air_supply == 0 and robotics_facilities > 0 and PriorityUnit == "Stalker"
      set: {PriorityUnit: Immortal}
    - name: opening
      selector:
        - {guard: gateways == 0, action: build gateway, save: true}
        - {guard: assimilators == 0 and gateways > 0, action: build assimilator, save: true}
        - {guard: cybernetics_cores == 0, action: build cybernetics core, save: true}
        - {guard: gateways == 1 and minutes > 2, action: build gateway}
    - name: army_thin
      condition: your army is small for the time, or smaller than the enemy's.
      guard: army_supply < 7 * (minutes - 2.5) or army_supply < enemy_army_supply or under_attack
      each: &army
        - {guard: robotics_bays > 0 and colossi < immortals, action: train colossus}
        - {guard: enemy_air_supply < 0.4 * army_supply, action: train immortal 3}
        - {guard: zealots < 1.5 * stalkers and enemy_air_supply < 1.5 * stalkers, action: train zealot 3}
        - action: train stalker 10
        - {guard: gas < 50, action: train zealot 10}
    - name: expand
      condition: you are safe, and your workers have nearly filled your bases.
      guard: >-
        not under_attack and army_supply >= 0.8 * enemy_army_supply
        and (bases == 1 or (bases == 2 and minutes > 5.5) or (bases < 5 and worker_places < 55 and minutes > 9))
        and cybernetics_cores > 0
      action: expand
      save: true
    - name: gas
      guard: bases > 1 and gas < 150 and assimilators < (workers - 8) / 8
      action: build assimilator
    - name: tech
      condition: you are not in danger, and can afford better units and upgrades.
      guard: bases >= 2 and not under_attack
      each:
        - {guard: robotics_facilities == 0, action: build robotics facility, save: true}
        - {guard: forges == 0 and minutes > 4.5, action: build forge}
        - {guard: twilight_councils == 0 and minutes > 5.5, action: build twilight council}
        - {guard: robotics_bays == 0 and minutes > 6, action: build robotics bay}
        - {action: research charge, save: true}
        - {action: research ground weapons, save: true}
        - {guard: colossi > 0, action: research thermal lance}
        - action: research ground armor
    - name: army
      each: *army
    - name: production
      condition: minerals pile up, because your buildings cannot spend them.
      guard: minerals >= 150 and producers < workers / 5 and (bases > 1 or under_attack)
      selector:
        - {guard: robotics_facilities == 1 and gateways >= 4, action: build robotics facility}
        - {guard: minerals >= 450, action: build gateway 2}
        - action: build gateway
    - name: scout
      condition: you have not seen the enemy for over a minute.
      guard: seconds_unseen > 75 or (enemy_bases == 0 and 0.9 < minutes < 1.5)
      action: scout
    - action: chrono

rules:
  - Never attack with a handful of units.
  - Zealots, Immortals and Colossi cannot shoot up. Against air, make Stalkers.
