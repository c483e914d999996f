domain: "[n] -> { Init[]; Step[t] : 0 <= t < n }"
child:
  sequence:
  - filter: "{ Init[] }"
  - filter: "{ Step[t] }"
    child:
      schedule: "[{ Step[t] -> [(-t)] }]"
      permutable: 1
      coincident: [ 1 ]

