# Rough a level out, make it valid, bring it to its targets, then work on the brief.
# Unless a model leads, the trees design, and a model picks the generators. One that leads can call
# them as the tool `playbook`, and they step in when it stalls.
name: Designer
game: levels
start: rough out

states:
  rough out:
    do: Lay down the overall shape, with generators and large fills.
    may: [place, line, fill, paste, bsp, digger, cellular, maze, flat, platforms, mirror_x, mirror_y, connect, search]
    tree:
      each:
        - name: shape
          selector:
            - {guard: changes_left < 0.7 * area, action: connect}
            - {guard: side_view, action: platforms}
            - {guard: wants_rooms, action: bsp}
            - {guard: dice < 25 or longest_target > area / 3, action: maze}
            - {guard: dice < 50, action: bsp}
            - {guard: dice < 75, action: digger}
            - action: cellular
        # A fresh start has to beat the level in hand in one edit.
        - name: second_try
          guard: not blank
          each:
            - action: connect
            - action: search
  connect:
    do: Make the level valid. Mend the troubles that are listed, and add what is missing.
    may: [place, line, fill, paste, connect, search]
    tree:
      each:
        - action: connect
        - {guard: stalled > 0, action: search}
  tune:
    do: Bring each metric to its target, and keep the level valid.
    may: [place, line, fill, paste, mirror_x, mirror_y, connect, search, finish]
    tree:
      guard: not exact
      action: search
  decorate:
    do: Make the level what the brief asks for, with small edits. Then finish.
    may: [place, line, fill, paste, search, finish]
    tree:
      action: finish

transitions:
  - from: [rough out, tune, decorate]
    to: connect
    when: the level has a shape, and is not valid.
    guard: not blank and not valid
    hard: true
  - from: [rough out, connect, tune]
    to: decorate
    when: the targets are met.
    guard: exact or stalled >= 2 or not can_search
    only_if: met
  - from: [rough out, connect]
    to: tune
    when: the level is valid.
    guard: valid and (can_search or not from_scratch)
    only_if: valid
  - from: decorate
    to: tune
    when: a target is no longer met.
    guard: valid and not met
    hard: true
  - from: [connect, tune]
    to: rough out
    when: several steps in a row have gained nothing.
    guard: (from_scratch or blank) and (turns_in_tactic >= 2 or not can_search)
    only_if: not met and (stalled >= 3 or (valid and not can_search))

rules:
  - Never repeat an edit that was rejected. Read why it was, and try another.
  - Say for_brief only of an edit that serves the brief.
