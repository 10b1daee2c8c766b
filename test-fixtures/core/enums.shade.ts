"use typeshade";

enum Turn {
  Left = -1,
  Straight,
  Right,
  Back = 10,
  Stop,
}

const enum Access {
  Read = 1 << 0,
  Write = 1 << 1,
  Run = 1 << 2,
  Edit = Read | Write,
}

export function members(): vec4i {
  return vec4i(Turn.Straight, Turn.Right, Turn.Stop, Access.Edit);
}

export function steer(heading: vec2i, turn: Turn): vec2i {
  switch (turn) {
    case Turn.Left:
      return vec2i(-heading.y, heading.x);
    case Turn.Right:
      return vec2i(heading.y, -heading.x);
    case Turn.Back:
      return -heading;
    default:
      return turn === Turn.Stop ? vec2i(0) : heading;
  }
}

export function mayEdit(rights: i32): bool {
  return (rights & Access.Edit) === Access.Edit;
}

export function mirrored(turn: Turn): Turn {
  return turn === Turn.Left ? Turn.Right : turn;
}

//> members => [0, 1, 11, 3]
//> steer heading=[2, 1] turn=-1 => [-1, 2]
//> steer heading=[2, 1] turn=1 => [1, -2]
//> steer heading=[2, 1] turn=10 => [-2, -1]
//> steer heading=[2, 1] turn=11 => [0, 0]
//> steer heading=[2, 1] turn=0 => [2, 1]
//> mayEdit rights=7 => true
//> mayEdit rights=5 => false
//> mirrored turn=-1 => 1
//> mirrored turn=10 => 10
