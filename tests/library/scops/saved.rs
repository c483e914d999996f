//! A saved SCoP gives the same code as the original.

use zpoly::{Error, Map, Scop, ScopReader};

const KERNEL: &str = "void f(int n, double A[restrict n][n], double x[restrict n], double y[restrict n]) {
  double sum;
#pragma scop
  for (int i = 0; i < n; i++) {
    sum = 0;
    for (int j = 0; j < n; j++)
      S: sum += A[j][i] * x[j];
    y[i] = sum;
  }
#pragma endscop
}";

fn read(text: &str) -> Scop {
    ScopReader::new().parse("f.c", text).unwrap().remove(0)
}

/// All that depends on its schedule and on who chose that.
fn outputs(scop: &Scop) -> Result<Vec<String>, Error> {
    let file = Scop::rewrite(std::slice::from_ref(scop), true).map(|bytes| String::from_utf8(bytes).unwrap());
    let texts = [scop.to_string(), scop.codegen()?, scop.schedule_map()?.to_string(), scop.loops()?.join(" ")];
    Ok(texts.into_iter().chain([scop.to_saved()?, file.unwrap_or_default()]).collect())
}

#[test]
fn each_origin_of_a_schedule_is_kept() -> Result<(), Error> {
    let c = read(KERNEL);
    let recurrence = read("void f(int n, double *A) { for (int i = 1; i < n; i++) A[i] += A[i - 1]; }");
    let [times, writes] =
        ["[n] -> { S[i, j] -> [i, j] : 0 <= i, j < n }", "{ S[i, j] -> A[j, i] }"].map(str::parse::<Map>);
    let of_maps = Scop::new(&times?, &"{ }".parse()?, &writes?)?;
    assert!(c.optimize()?.codegen()?.contains("50000"), "the guard on threads is there to be lost");
    let all = [
        c.optimize()?,
        c.optimize_with(None, false)?,
        c.parallelize("S.i")?.unroll_by("S.j", 2)?,
        c.reschedule(&c.schedule_map()?)?,
        c.simplify()?,
        recurrence.optimize()?,
        of_maps.unroll_by("S.j", 2)?,
        of_maps.optimize()?,
        of_maps,
        c,
    ];
    for scop in all {
        for (restored, original) in outputs(&Scop::from_saved(&scop.to_saved()?)?)?.iter().zip(outputs(&scop)?) {
            assert_eq!(*restored, original);
        }
    }
    Ok(())
}

/// Version 0.1 wrote the file, with a line for each of these SCoPs. It is never updated.
#[test]
fn what_version_0_1_saved_loads_with_its_c() -> Result<(), Error> {
    let c = read(KERNEL);
    let all = [c.clone(), c.distribute("S.i")?.interchange("S.i", "S.j")?, c.reschedule(&c.schedule_map()?)?];
    let lines: Vec<&str> = include_str!("saved-by-0.1.txt").lines().collect();
    assert_eq!(lines.len(), all.len());
    for (line, scop) in lines.into_iter().zip(all) {
        let restored = Scop::from_saved(line)?;
        assert_eq!((restored.schedule_map()?, restored.writes()?), (scop.schedule_map()?, scop.writes()?));
        assert_eq!(restored.codegen()?, scop.codegen()?);
    }
    Ok(())
}

#[test]
fn a_saved_model_outlives_c_that_is_refused() -> Result<(), Error> {
    let c = read(KERNEL).distribute("S.i")?;
    let restored = Scop::from_saved(&c.to_saved()?.replace("#pragma scop", "#error"))?;
    assert_eq!((restored.schedule_map()?, restored.writes()?), (c.schedule_map()?, c.writes()?));
    assert!(Scop::rewrite(&[restored], true).is_err());
    Ok(())
}
