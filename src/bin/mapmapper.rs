fn main() -> std::process::ExitCode {
    xpilot::mapmapper::main()
}
