fn main() -> std::process::ExitCode {
    xpilot::replay_tool::main(std::env::args_os())
}
