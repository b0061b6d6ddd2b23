#!/bin/sh
# A small bot for the Tetris Bot Protocol. It suggests every unturned place for the piece in hand,
# lowest first, and leaves the game to take the first legal one.
#
# Usage: lowest.sh [play|hang|crash|flood|long-line|illegal|refuse] 3>LOG
# Each mode but `play` is a way to misbehave. The types of the messages received go to LOG.

mode=${1:-play}
queue=

# A child for the game to clean up. It holds LOG open for as long as it lives.
sleep 60 >/dev/null &

suggest() {
    piece=${queue%"${queue#?}"}
    moves=
    y=0
    while [ "$y" -lt 23 ]; do
        for x in 0 1 2 3 4 5 6 7 8; do
            moves="$moves,{\"location\":{\"type\":\"$piece\",\"orientation\":\"north\",\"x\":$x,\"y\":$y},\"spin\":\"none\"}"
        done
        y=$((y + 1))
    done
    printf '{"type":"suggestion","moves":[%s]}\n' "${moves#,}"
}

answer() {
    case $mode in
    hang) sleep 60 ;;
    crash) exit 1 ;;
    flood) while :; do echo '{"type":"chatter"}'; done ;;
    long-line) while :; do printf '%4096s' x; done ;;
    illegal) echo '{"type":"suggestion","moves":[{"location":{"type":"T","orientation":"north","x":4,"y":9},"spin":"none"}]}' ;;
    *)
        echo '{"type":"unknown_to_the_game"}'
        suggest
        ;;
    esac
}

echo '{"type":"info","name":"lowest","version":"1","author":"Chagok","features":[]}'
while read -r line; do
    case $line in
    *'"type":"rules"'*)
        echo rules >&3
        if [ "$mode" = refuse ]; then
            echo '{"type":"error","reason":"unsupported_rules"}'
        else
            echo '{"type":"ready"}'
        fi
        ;;
    *'"type":"start"'*)
        echo start >&3
        queue=${line#*'"queue":['}
        queue=$(printf '%s' "${queue%%]*}" | tr -d '",')
        ;;
    *'"type":"play"'*)
        echo play >&3
        queue=${queue#?}
        ;;
    *'"type":"new_piece"'*)
        echo new_piece >&3
        piece=${line#*'"piece":"'}
        queue=$queue${piece%%'"'*}
        ;;
    *'"type":"suggest"'*)
        echo suggest >&3
        answer
        ;;
    *'"type":"stop"'*) echo stop >&3 ;;
    *'"type":"quit"'*) exit 0 ;;
    esac
done
