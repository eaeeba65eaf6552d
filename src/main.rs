//! The `reversi` binary.

fn main() -> std::process::ExitCode {
    reversi::run_command_line()
}
