//! The `reversi` binary.

fn main() -> std::process::ExitCode {
    let program = std::env::current_exe().unwrap_or_else(|_| "reversi".into());
    reversi::run_command_line(&program, std::env::args_os().collect())
}
