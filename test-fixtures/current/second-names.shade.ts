"use typeshade";

// A second name stands for the same place.
class Score {
  points: i32 = 0;
}

class Team {
  score: Score = new Score();
  fouls: i32 = 0;
}

function cautioned(team: Team): Team {
  team.fouls++;
  return team;
}

export function bothWays(n: i32): vec2i {
  const home = new Team();
  const same = home;
  same.fouls = n;
  home.score.points = 3;
  return vec2i(home.fouls, same.score.points);
}

// The element is chosen when the name is declared.
export function ofElement(i: i32): vec3i {
  const teams: array<Team, 2> = [new Team(), new Team()];
  let score = teams[i].score;
  i = 1 - i;
  score.points += 5;
  teams[1 - i].score.points += 1;
  return vec3i(teams[0].score.points, teams[1].score.points, score.points);
}

export function inLoop(n: i32): vec2i {
  const teams: array<Team, 2> = [new Team(), new Team()];
  for (const team of teams) {
    team.fouls += n;
    n *= 10;
  }
  return vec2i(teams[0].fouls, teams[1].fouls);
}

export function throughResult(): i32 {
  const home = new Team();
  const again = cautioned(home);
  again.fouls += 10;
  return home.fouls;
}

// A vector is a value, so this name is a copy.
export function ofVector(v: vec2): vec4 {
  let other = v;
  other.x = 9;
  return vec4(v, other);
}

//> bothWays n=4 => [4, 3]
//> ofElement i=0 => [6, 0, 6]
//> ofElement i=1 => [0, 6, 6]
//> inLoop n=2 => [2, 20]
//> throughResult => 11
//> ofVector v=[1, 2] => [1, 2, 9, 2]
