//! The `maze` command.

#[path = "cli/allocator.rs"]
mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::ExitWhenRefused = allocator::ExitWhenRefused;

fn main() -> std::process::ExitCode {
    let json = std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json");
    allocator::prepare_report(json);
    mazelang::cli::main()
}
