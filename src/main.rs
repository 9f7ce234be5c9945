//! The `maze` command.

fn main() -> std::process::ExitCode {
    mazelang::cli::main()
}
