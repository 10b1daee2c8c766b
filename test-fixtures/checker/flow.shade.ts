"use typeshade";

type Side = "left" | "right";

enum Gear {
  Low,
  High,
}

function everyKey(side: Side): f32 {
  switch (side) {
    case "left":
      return -1.;
    case "right":
      return 1.;
  }
}

function everyMember(gear: Gear): f32 {
  switch (gear) {
    case Gear.Low:
      return 1.;
    case Gear.High:
      return 2.;
  }
}

function mayFallOff(n: u32): f32 { //: error missing-return
  if (n > 0) return 1.;
}

function clauses(n: u32, side: Side): void {
  let x = 0.;
  switch (n) {
    case 0: //: error switch-case "falls through"
      x = 1.;
    case 1:
      break;
    case 2 - 1: //: error switch-case "same value"
      break;
    case -1: //: error switch-case "does not fit"
      break;
  }
  if (side === "rigth") x = 2.; //: error type-mismatch "did you mean \"right\"?"
  break; //: error break-outside
}
