//! Workloads that count the cache misses of a kernel, each at sizes that are ten times apart.

use zpoly::ScopReader;

use crate::{Agreement, Workload};

const KERNELS: [(&str, &str); 3] = [
    (
        "a matrix product",
        "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++)
           C[i][j] += A[i][k] * B[k][j];",
    ),
    (
        "a stencil",
        "for (int t = 0; t < n; t++) {
           for (int i = 1; i < n - 1; i++) for (int j = 1; j < n - 1; j++)
             B[i][j] = (A[i][j] + A[i][j - 1] + A[i][j + 1] + A[i + 1][j] + A[i - 1][j]) / 5;
           for (int i = 1; i < n - 1; i++) for (int j = 1; j < n - 1; j++)
             A[i][j] = (B[i][j] + B[i][j - 1] + B[i][j + 1] + B[i + 1][j] + B[i - 1][j]) / 5;
         }",
    ),
    (
        "an LU factorisation",
        "for (int i = 0; i < n; i++) {
           for (int j = 0; j < i; j++) {
             for (int k = 0; k < j; k++) A[i][j] -= A[i][k] * A[k][j];
             A[i][j] /= A[j][j];
           }
           for (int j = i; j < n; j++) for (int k = 0; k < i; k++) A[i][j] -= A[i][k] * A[k][j];
         }",
    ),
];

pub fn workloads() -> Vec<Workload> {
    let mut workloads = Vec::new();
    for (name, loops) in KERNELS {
        let source = format!("void kernel(int n, double A[n][n], double B[n][n], double C[n][n]) {{ {loops} }}");
        let scop = ScopReader::new().parse("kernel.c", &source).and_then(|scops| scops[0].to_saved());
        let scop = scop.expect("the kernel is a SCoP");
        for size in [100, 1000, 10000] {
            let script = format!("misses(substitute(scop(\"{scop}\"), \"n\", {size}), 64, 32768);");
            workloads.push(Workload::new(format!("misses of {name}, n = {size}"), script).with(Agreement::BeyondIscc));
        }
    }
    workloads
}
