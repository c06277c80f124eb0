//! Runs the manual's Rust examples as doctests. They need many crates, and trybuild would build
//! them all again if they stood in `ui-tests`.

#[cfg(doctest)]
mod current;
#[cfg(all(doctest, released))]
mod released;
