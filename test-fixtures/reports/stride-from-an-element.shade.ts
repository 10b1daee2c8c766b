"use typeshade";
// Only the device knows the stride. A good one must still run.
// A stride of 0 gives the answer in order or fails, which a fixture cannot say.

export function deposit(accounts: array<u32>, settings: array<u32>) {
  const gap = settings[0];
  for (let n: u32 = 0; n < 4; n++) accounts[n * gap] += n + 1;
}

//> deposit accounts=[10, 10, 10, 10, 10, 10, 10] settings=[1] => accounts=[11, 12, 13, 14, 10, 10, 10]
//> deposit accounts=[10, 10, 10, 10, 10, 10, 10] settings=[2] => accounts=[11, 10, 12, 10, 13, 10, 14]
