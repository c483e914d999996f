//! The verdicts against gfortran. One program runs each random statement as Fortran does, and as
//! forward and reversed loops in place, on random data, and prints whether the results differ.
//!
//! The loops owe nothing to zpoly's model: at each position they evaluate the whole right side on
//! the array as it is then, and store the one element.

use std::process::Command;

use fastrand::Rng;

use super::arrays::DECLARATIONS;
use super::holds;
use super::statements::{SAMPLES, Statement};

const STATEMENTS: u64 = 200;

/// `flat` is `a` as a vector, and `cell` holds each element's place in it.
const SHARED: &str = "implicit none
integer :: flat(441), cell(-6:14,-6:14), t, i, j, k0
integer, allocatable :: places(:), values(:), bits(:)
equivalence (a, flat)
contains
subroutine compare(run, n, m)
  external :: run
  integer :: n, m, trial, way, before(441), wanted(441)
  logical :: differs(2)
  real :: noise(882)
  differs = .false.
  cell = reshape([(t, t=1,441)], [21, 21])
  do trial = 1, 100
    call random_number(noise)
    before = int(251*noise(:441))
    b = reshape(int(251*noise(442:)), [21, 21])
    flat = before
    call run(n, m, 0)
    wanted = flat
    do way = 1, 2
      flat = before
      call run(n, m, way)
      differs(way) = differs(way) .or. any(flat /= wanted)
    end do
    if (all(differs)) exit
  end do
  print '(2L1)', .not. differs
end subroutine
integer function turn(number, count, way)
  integer :: number, count, way
  turn = merge(number, count + 1 - number, way == 1)
end function";

/// A subroutine that runs `statement` as it is if `way` is 0, forward if 1, and reversed if 2.
fn subroutine(name: &str, statement: &Statement) -> String {
    let mut loops = Vec::new();
    for (index, (first, limit, step)) in ["i", "j"].iter().zip(&statement.indices).rev() {
        let (first, count) = (&first.text, format!("({} - {} + ({step}))/({step})", limit.text, first.text));
        loops
            .push(format!("do t{index} = 1, {count}\n{index} = {first} + (turn(t{index}, {count}, way) - 1)*({step})"));
    }
    loops.extend(statement.condition.iter().map(|condition| format!("if (.not. ({})) cycle", condition.text)));
    let places = |left: &str| format!("places = [cell{}]", &left[1..]);
    let sweep = |left: &str| format!("{}\ndo t = 1, size(places)\nat = turn(t, size(places), way)", places(left));
    for (number, (left, right)) in statement.assignments.iter().enumerate() {
        let store =
            format!("{}\nvalues = [{}]\nflat(places(at)) = values(at)", places(&left.text), Statement::stirred(right));
        loops.push(match (&statement.mask, number) {
            (None, _) => format!("{}\n{store}\nend do", sweep(&left.text)),
            (Some(mask), 0) => {
                format!("{}\nbits = [{}]\nif (btest(bits(at), 0)) then\n{store}", sweep(&left.text), mask.text)
            }
            (Some(_), _) => format!("else\n{store}"),
        });
    }
    loops.extend(statement.mask.iter().map(|_| "end if\nend do".into()));
    loops.extend(statement.indices.iter().map(|_| "end do".into()));
    let (own, loops) = (statement.lines().join("\n"), loops.join("\n"));
    format!(
        "subroutine {name}(n, m, way)\ninteger :: n, m, way, ti, tj, at\nif (way == 0) then\n{own}\nreturn\nend if\n{loops}\nend subroutine\n"
    )
}

/// If the program fails, its folder stays.
fn output_of(program: &str) -> String {
    let folder = tempfile::tempdir().unwrap().keep();
    std::fs::write(folder.join("cases.f90"), program).unwrap();
    let run = |command: &mut Command| {
        let output =
            command.current_dir(&folder).output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run(Command::new("gfortran").args(["-w", "-fwrapv", "-ffree-line-length-none", "cases.f90", "-o", "cases"]));
    let output = run(&mut Command::new(folder.join("cases")));
    std::fs::remove_dir_all(folder).unwrap();
    output
}

#[test]
#[ignore = "needs gfortran"]
fn verdicts_agree_with_gfortran() {
    let rounds = std::env::var("ZPOLY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (mut subroutines, mut calls, mut claims) = (String::new(), String::new(), Vec::new());
    for seed in 1000..1000 + STATEMENTS * rounds {
        let statement = Statement::random(&mut Rng::with_seed(seed));
        // In a `where` inside a `forall`, gfortran 12 overwrites what a function such as `cshift` still has to read.
        if statement.mask.is_some() && !statement.indices.is_empty() {
            continue;
        }
        // gfortran's library crashes on some empty arrays.
        let samples: Vec<_> =
            SAMPLES.into_iter().filter(|&(n, m)| n > 0 && m > 0 && statement.legality(n, m).1).collect();
        // The compiler rejects what is wrong in every iteration, even if there are none.
        let Some(verdict) = statement.verdict().filter(|_| samples.iter().any(|&(n, m)| statement.assigns(n, m)))
        else {
            continue;
        };
        subroutines += &subroutine(&format!("case{seed}"), &statement);
        // A second assignment may overwrite what the first got wrong.
        let shows_conflicts = !statement.is_blunt && statement.assignments.len() == 1;
        for (n, m) in samples {
            calls += &format!("call compare(case{seed}, {n}, {m})\n");
            let is_safe = [&verdict.forward, &verdict.reversed].map(|values| holds(values, n, m));
            claims.push((format!("{}\nn = {n}, m = {m}", statement.lines().join("\n")), is_safe, shows_conflicts));
        }
    }
    let shared = SHARED.replace("implicit none", &format!("implicit none\n{DECLARATIONS}"));
    let start =
        "integer :: length, number\ncall random_seed(length)\ncall random_seed(put=[(number, number=1,length)])";
    let output =
        output_of(&format!("module cases\n{shared}\n{subroutines}end module\nuse cases\n{start}\n{calls}end\n"));

    assert_eq!(output.lines().count(), claims.len());
    let (mut seen, mut failures) = ([0; 4], Vec::new());
    for (line, (case, is_safe, shows_conflicts)) in output.lines().zip(claims) {
        let is_same = [line.starts_with('T'), line.ends_with('T')];
        if (0..2).any(|way| is_safe[way] != is_same[way] && (is_safe[way] || shows_conflicts)) {
            failures.push(format!("{case}\nsafe: {is_safe:?}, same result: {is_same:?}"));
        }
        seen[usize::from(is_same[0]) * 2 + usize::from(is_same[1])] += 1;
    }
    println!("neither, only reversed, only forward, both loops right: {seen:?}");
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(seen.iter().all(|&count| count >= 20), "{seen:?}");
}
