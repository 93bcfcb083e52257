//! Chat commands, and the message of the day.

use xpilot_server::Config;

use crate::link::{Net, room};
use crate::login::BAD_LINK;

#[test]
fn commands_answer_their_sender_alone() {
    let mut net = Net::new(room("_  _", &[("shotSpeed", "12.5"), ("password", "fish")]));
    let [ace, bob] = ["Ace", "Bob"].map(|nick| net.join(nick));
    let before = net.messages(bob);
    for (line, reply) in [
        ("/get shotspeed", "The value of shotspeed is 12.5."),
        ("/G  FPS ", "The value of FPS is 14."),
        ("/get edgeWrap", "The value of edgeWrap is no."),
        ("/get password", "This server does not give out password."),
        ("/get mapData", "This server does not give out mapData."),
        ("/get robotFile", "This server does not give out robotFile."),
        (
            "/get gravty",
            "There is no option gravty; did you mean gravity?",
        ),
        (
            "/get",
            "/get OPTION gives the value of one of the server's options.",
        ),
        (
            "/help",
            "Commands: /ally /get /help /lock /name /password /queue /rank /team /version. For operators: \
             /advance /ban /kick /map /pause /reset /set /unban /unrank. /help COMMAND explains one.",
        ),
        ("/h /ver", "/version gives the server's version."),
        (
            "/v",
            concat!(
                "This is xpilots ",
                env!("CARGO_PKG_VERSION"),
                ", XPilot in Rust."
            ),
        ),
        (
            "/",
            "This server has no command /; /help lists those it has.",
        ),
    ] {
        assert_eq!(net.ask(ace, line), format!("{reply} [*Server reply*]"));
    }
    assert_eq!(net.messages(bob), before);
}

#[test]
fn the_message_of_the_day_arrives_whole_over_a_bad_link() {
    let mut config = room("_", &[]);
    let rest = "Fly well, 星.\n".repeat(200);
    config.motd = format!("=====\r\n\tHej \u{1b}på\r\n{rest}");
    let mut net = Net::over(BAD_LINK, 1, config);
    let ace = net.join("Ace");
    net.run(30.0);
    let expected = format!("=====\n    Hej \\u{{1b}}på\n{}", rest.trim_end());
    assert_eq!(net.game(ace).motd.as_deref(), Some(&*expected));
    assert_eq!(net.messages(ace)[1], r"Hej \u{1b}på [*Message of the day*]");
    assert_eq!(net.messages(ace).len(), 1 + 4 + 1);
    assert!(net.messages(ace)[5].starts_with("The menu has the whole message."));
}

#[test]
fn a_long_message_of_the_day_is_cut_and_holds_up_no_chat() {
    let mut config = room("_", &[]);
    config.motd = "星".repeat(20_000);
    let mut net = Net::new(config);
    let ace = net.join("Ace");
    assert_eq!(net.ask(ace, "hello"), "hello [Ace]");
    net.run(10.0);
    assert_eq!(
        net.game(ace).motd.as_ref().unwrap().len(),
        Config::MAX_MOTD_BYTES
    );
}
