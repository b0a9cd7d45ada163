# Answers when spoken to, and passes nothing on.
name: Recluse
game: village
start: working

states:
  working:
    do: Get on with your work. Speak only if you need something.
    may: [offer, goal, rest]
    tree:
      selector: [{action: offer}, {action: goal}]
