fn main() -> std::process::ExitCode {
    xpilot::server_tool::main(std::env::args_os())
}
