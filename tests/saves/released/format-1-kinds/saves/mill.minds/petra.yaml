# News comes before everything.
name: Gossip
game: village
start: talking

states:
  talking:
    do: Tell whoever is there what you have heard.
    may: [chat, offer, rest]
    tree:
      selector: [{action: chat}, {action: offer}]
  waiting:
    do: See to your own affairs until somebody comes.
    may: [errand, goal, rest]
    tree:
      selector: [{action: errand}, {action: goal}]

transitions:
  - {from: talking, to: waiting, when: you are alone., guard: company == 0, hard: true}
  - {from: waiting, to: talking, when: you have company., guard: company > 0, hard: true}
