fn main() -> std::process::ExitCode {
    xpilot::map_tool::main()
}
