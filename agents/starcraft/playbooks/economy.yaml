# Three quick bases and upgrades behind cannons, then one attack with nearly all the supply.
name: Economy
game: starcraft
start: growing

states:
  growing:
    do: Take bases and research upgrades. Make only as much army as keeps you safe.
    may: [train, build, research, expand, chrono, scout, defend, workers]
    tree:
      each:
        - action: defend
        - name: expand
          condition: you have fewer than three bases, and a gateway.
          guard: gateways > 0 and (bases == 1 or (bases == 2 and minutes > 4))
          action: expand
          save: true
        - guard: army_supply < 6 * (minutes - 3)
          each: &army
            - {guard: robotics_bays > 0 and 2 * colossi < immortals, action: train colossus}
            - {guard: enemy_air_supply < 0.4 * army_supply, action: train immortal 3}
            - {guard: zealots < stalkers and enemy_air_supply < 2 * stalkers, action: train zealot 3}
            - action: train stalker 12
            - {guard: gas < 50, action: train zealot 12}
  arming:
    do: Stop growing. Spend everything on production and army.
    may: [train, build, research, expand, chrono, scout, defend, retreat]
    tree:
      each:
        - selector:
            - {guard: stance != "defend", action: retreat}
            - action: defend
        - each: *army
  crushing:
    do: Attack, and replace every loss at once.
    may: [train, build, research, expand, chrono, scout, attack]
    tree:
      each:
        - action: attack
        - each: *army

variables:
  PriorityUnit:
    about: the unit to save up for
    choices: [Probe, Stalker, Immortal, Colossus, Void Ray, Carrier]
    start: Probe

transitions:
  - from: growing
    to: arming
    when: you have three full bases, or the enemy's army is a danger.
    guard: workers >= 56 or minutes > 7 or enemy_army_supply > army_supply + 14 or enemy_at_base > 5
  - from: arming
    to: growing
    when: the danger has passed, and you are short of workers.
    guard: workers < 48 and minutes < 6 and army_supply >= enemy_army_supply and not under_attack
  - from: arming
    to: crushing
    when: your supply is nearly full, or your army is twice the enemy's and large.
    guard: supply_used >= 180 or (army_supply >= 90 and army_supply > 2 * enemy_army_supply)
    only_if: army_supply >= 40
  - from: crushing
    to: arming
    when: the enemy's army is stronger than what is left of yours.
    guard: army_supply < 0.7 * enemy_army_supply or army_supply < 30

tree:
  each:
    - name: opening
      selector:
        - {guard: gateways == 0, action: build gateway, save: true}
        - {guard: cybernetics_cores == 0 and bases > 1, action: build cybernetics core}
    - name: gas
      guard: bases > 1 and gas < 200 and assimilators < (workers - 10) / 8
      action: build assimilator
    - name: tech
      condition: you have two bases or more, and are not under attack.
      guard: bases > 1 and not under_attack and minutes > 3
      each:
        - {guard: robotics_facilities == 0, action: build robotics facility}
        - {guard: forges == 0, action: build forge}
        - {guard: twilight_councils == 0 and minutes > 5, action: build twilight council}
        - {guard: robotics_bays == 0 and minutes > 6.5, action: build robotics bay}
        - {guard: photon_cannons < 2 and minutes > 5, action: build photon cannon}
        - action: research ground weapons
        - action: research charge
        - {guard: colossi > 0, action: research thermal lance}
        - action: research ground armor
    - name: production
      condition: minerals pile up, because your buildings cannot spend them.
      guard: minerals >= 150 and bases > 1 and producers < workers / 5
      selector:
        - {guard: robotics_facilities == 1 and gateways >= 4, action: build robotics facility}
        - {guard: minerals >= 450, action: build gateway 2}
        - action: build gateway
    - {guard: minutes > 9 and worker_places < 55 and bases < 5, action: expand}
    - name: scout
      condition: you have not seen the enemy for over a minute.
      guard: seconds_unseen > 70
      action: scout
    - action: chrono

rules:
  - Never let the enemy's army grow far beyond yours unseen.
