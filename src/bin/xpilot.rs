fn main() -> std::process::ExitCode {
    xpilot::play::main()
}
