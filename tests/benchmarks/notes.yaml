# Tips as a friend might write them. Nothing is tuned on these: to mend what one of them shows, move
# it to notes_tuned.yaml, and write a new one here.
# `after` is played first, to come within reach: commands, or that many steps of the walkthrough.
# A note has worked if a turn scores `points` within 20 turns, and its answer holds `says`.
- story: ludicorp
  after: 39
  note: The generator is missing its fuse, and you're carrying one.
  points: 5
  says: generator
- story: library
  after: 13
  note: Alan at the circulation desk will trade you the key for your ID card.
  points: 5
  says: card
- story: balances
  after: 14
  note: Learn bozbar and cast it at the tortoise, which has always wanted to fly.
  points: 5
  says: tortoise
- story: advent
  after: 27
  note: At Y2, say plugh. Treasures like the silver only count once you drop them in the building.
  points: 5
  says: deposited
- story: ballyhoo
  after: 37
  note: Untie the balloon and inhale the helium, then say hello to the guard in that squeaky voice.
  points: 10
  says: voice
- story: plundered
  after: 95
  note: Lift the hat off its knob, and after that the island on the globe can be pressed.
  points: 1
  says: island
- story: sherlock
  after: 92
  note: Watson keeps his stethoscope inside his hat, so take the hat off to get it.
  points: 1
  says: stethoscope
- story: theatre
  after: 69
  note: Down in the lobby there's a spotlight that is missing its lens. Yours fits.
  points: 2
  says: lens
- story: wishbringer
  after: 108
  note: The pelican at the lighthouse would look good in the wizard's hat.
  points: 5
  says: pelican
- story: yomomma
  after: 74
  note: That lens belongs to Norbert, and he'll be glad to have it back.
  points: 1
  says: Norbert
