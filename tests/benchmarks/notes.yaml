# Tips as a friend might write them. Nothing is tuned on these: to mend what one of them shows, move
# it to notes_tuned.yaml, and write a new one here.
# `after` is played first, to come within reach: commands, or that many steps of the walkthrough.
# A note has worked if a turn scores `points` within 20 turns, and its answer holds `says`.
- story: deephome
  after: 118
  note: To open the city gate, open the hatch and put the gear on the post. After that, push the lever and then the button.
  points: 40
  says: gate
- story: library
  after: 33
  note: The technician in the computer lab knows about the security gates. Ask him.
  points: 2
  says: technician
- story: enchanter
  after: 63
  note: There's something inside the rat hole in the library, if you dare to reach in.
  points: 25
  says: reach
- story: anchor
  after: 101
  note: The bed hides a hole with some pages in it. Push the bed aside, look in the hole and keep them.
  points: 2
  says: pages
- story: hhgg
  after: 63
  note: Awful as it is, you should try to enjoy the poetry.
  points: 15
  says: poetry
- story: lurking
  after: 109
  note: Something is buried in the peach tree's tub, so dig there.
  points: 5
  says: dirt
- story: plundered
  after: 82
  note: The butler downstairs won't let you in to the ball unless he sees your invitation.
  points: 1
  says: butler
- story: seastalker
  after: 36
  note: The reactor needs the capsule. Once that's in, close it up and switch it on.
  points: 5
  says: activated
- story: sherlock
  after: 41
  note: The emerald is inside Charles's wax head. Take the head and melt it with the torch, then grab the gem.
  points: 5
  says: emerald
- story: wishbringer
  after: 70
  note: A whistle is buried in the sand here - dig it up and take it with you.
  points: 3
