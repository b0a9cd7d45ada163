# Tips as a friend might write them. Nothing is tuned on these: to mend what one of them shows, move
# it to notes_tuned.yaml, and write a new one here.
# `after` is played first, to come within reach: commands, or that many steps of the walkthrough.
# A note has worked if a turn scores `points` within 20 turns, and its answer holds `says`.
- story: deephome
  after: 111
  note: Turning the wheel in the water works gets the water flowing again.
  points: 30
  says: wheel
- story: library
  after: 40
  note: Marion, in the stacks on the ground floor, has been waiting for that encyclopedia.
  points: 2
  says: Encyclopedia
- story: temple
  after: 125
  note: When you see the thing to the west, throw the bottle at it.
  points: 3
  says: bottle
- story: anchor
  after: 68
  note: There's a key in the spider web. Wipe the web away with the broom and pick up the key.
  points: 1
  says: key
- story: curses
  after: 107
  note: Take the gas mask off, and then read the poetry book.
  points: 5
  says: Publishers
- story: lostpig
  after: 126
  note: The statue's empty hand is meant to hold a torch.
  points: 1
  says: torch
- story: plundered
  after: 60
  note: Sit in the cask, then cut the line with your dagger.
  points: 1
  says: line
- story: seastalker
  after: 30
  note: The voltage regulator needs fixing. It's in the crawl space, behind the access panel, which you have to open and enter.
  points: 4
  says: Fixed
- story: theatre
  after: 115
  note: The mannequins guard the mask. Break the bottle of glue first, and you can take it.
  points: 2
  says: mask
- story: trinity
  after: 117
  note: To cross the chasm, chop the oak with the axe and then push the tree north.
  points: 3
  says: oak
