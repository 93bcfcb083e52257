"""A bot in Connecticut's dialect of Xpilot-AI: it keeps off the walls, dodges, and shoots."""

import libpyAI as ai


def loop() -> None:
    ai.thrust(0)
    ai.turnLeft(0)
    ai.turnRight(0)
    heading, course = int(ai.selfHeadingDeg()), int(ai.selfTrackingDeg())
    speed, room = ai.selfSpeed(), ai.wallFeeler(500, course)
    feelers = {angle: ai.wallFeeler(500, angle) for angle in range(heading, heading + 360, 45)}
    aim = ai.aimdir(0)

    if room < 30 * speed:
        wanted, thrusts = course + 180, True
    elif 0 <= ai.shotAlert(0) < 60:
        wanted, thrusts = ai.shotVelDir(0) + 90, True
    elif aim >= 0:
        wanted, thrusts = aim, False
    else:
        wanted, thrusts = max(feelers, key=lambda angle: feelers[angle]), speed < 3

    turn = ai.angleDiff(heading, wanted)
    ai.turnLeft(turn > 7)
    ai.turnRight(turn < -7)
    ai.thrust(thrusts and abs(turn) < 45)
    if aim >= 0 and abs(ai.angleDiff(heading, aim)) < 15:
        ai.fireShot()


ai.start(loop, ["-name", "Dodger", "-join", "localhost"])
print(f"{ai.selfName()} has {ai.selfScore():.0f} points.")
