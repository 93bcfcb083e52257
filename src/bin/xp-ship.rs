fn main() -> std::process::ExitCode {
    xpilot::ship_tool::main()
}
