//! What `#[lookups]` costs: to compile, against tarpc, and to run, against the builder by hand.

mod compile;
mod run;

fn main() {
    run::measure();
    compile::measure();
}
