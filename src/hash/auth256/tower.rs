//! F256 as a tower of quadratic extensions, and the points at which the FFT evaluates.
//!
//! These functions branch on their arguments. They are for public constants only.

/// The product in F256.
pub(super) const fn times(a: u8, b: u8) -> u8 {
    in_subfield(a, b, 8)
}

/// Each level is `F[x]/(x² + x + n)`, where `n` is the top bit of the level below.
const fn in_subfield(a: u8, b: u8, bits: u32) -> u8 {
    if bits == 1 {
        return a & b;
    }
    let half = bits / 2;
    let (a0, a1, b0, b1) = (a % (1 << half), a >> half, b % (1 << half), b >> half);
    let (low, high) = (in_subfield(a0, b0, half), in_subfield(a1, b1, half));
    (low ^ in_subfield(high, 1 << (half - 1), half)) | (in_subfield(a0 ^ a1, b0 ^ b1, half) ^ low) << half
}

/// The span of a Cantor basis. With `ψ(z) = z² + z`, point `p` maps to point `p / 2`, and the sum
/// of points `p` and `q` is point `p ⊕ q`.
pub(super) const POINTS: [u8; 64] = {
    let (mut points, mut p) = ([0; 64], 1);
    while p < 64 {
        let top = 1 << (p as u32).ilog2();
        points[p] = if p > top {
            points[top] ^ points[p - top]
        } else {
            let mut root = 1;
            while times(root, root) ^ root != points[p / 2] {
                root += 1;
            }
            root
        };
        p += 1;
    }
    points
};

/// The products of `factor` with each single bit: multiplication by it, as a matrix over F2.
pub(super) const fn columns(factor: u8) -> [u8; 8] {
    let (mut columns, mut bit) = ([0; 8], 0);
    while bit < 8 {
        columns[bit] = times(factor, 1 << bit);
        bit += 1;
    }
    columns
}

/// The [`columns`] of each point. As a table, they are computed once and not for each use.
pub(super) const MATRICES: [[u8; 8]; 64] = {
    let (mut matrices, mut p) = ([[0; 8]; 64], 0);
    while p < 64 {
        matrices[p] = columns(POINTS[p]);
        p += 1;
    }
    matrices
};
