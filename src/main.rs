//! The `chagok` command.

fn main() -> std::process::ExitCode {
    chagok::run_command_line()
}
