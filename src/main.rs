fn main() -> std::process::ExitCode {
    lancet::main()
}
