//! The responders of the `serve` benchmark, on mimalloc. That benchmark builds and starts this.

#[path = "serve/responders.rs"]
mod responders;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [responder, flag, url] if flag == "--serve" => responders::run(responder, url),
        _ => panic!("run the `serve` benchmark, which starts this"),
    }
}
