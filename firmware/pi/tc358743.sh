#!/bin/sh
# Readies a TC358743 HDMI bridge for capture. gbrig runs it before each opening of the device (capture.prepare).
#     tc358743.sh [DEVICE [uyvy|bgr]]     The format must be the same as capture.format.
set -eu
video=${1:-/dev/video0}
format=${2:-uyvy}
case $format in uyvy | bgr) ;; *) echo "the format must be uyvy or bgr, not $format" >&2 && exit 2 ;; esac
bridge=$video
entity=

# On a Pi 5 the bridge is a device of its own, in a graph that has to be linked by hand.
for media in /dev/media*; do
    graph=$(media-ctl -d "$media" -p 2>/dev/null) || continue
    case $graph in *rp1-cfe*) ;; *) continue ;; esac
    entity=$(echo "$graph" | sed -n 's/^- entity [0-9]*: \(tc358743 [^ ]*\) .*/\1/p')
    if [ -n "$entity" ]; then
        bridge=$(media-ctl -d "$media" -e "$entity")
        break
    fi
done

# A console sends nothing until it has been offered an EDID, and takes a moment to answer one.
if ! v4l2-ctl -d "$bridge" --query-dv-timings >/dev/null 2>&1; then
    v4l2-ctl -d "$bridge" --set-edid pad=0,type=hdmi
    sleep 4
fi
timings=$(v4l2-ctl -d "$bridge" --query-dv-timings) || {
    echo "the bridge has no HDMI signal" >&2
    exit 1
}
v4l2-ctl -d "$bridge" --set-dv-bt-timings query

if [ -n "$entity" ]; then
    width=$(echo "$timings" | sed -n 's/.*Active width: //p')
    height=$(echo "$timings" | sed -n 's/.*Active height: //p')
    receiver=$(echo "$graph" | sed -n 's/^- entity [0-9]*: \(rp1-cfe-csi2.ch0\) .*/\1/p')
    # The first output of csi2 is pad 4 of 8 in Raspberry Pi's driver, and pad 1 of 5 in the mainline one.
    case $graph in *": csi2 (5 pads"*) output=1 ;; *) output=4 ;; esac
    code=UYVY8_1X16 colours=smpte170m
    if [ "$format" = bgr ]; then
        # Older kernels know the same bytes only as RGB888.
        code=RGB888_1X24 colours=srgb
        case $(v4l2-ctl -d "$bridge" --list-subdev-mbus-codes pad=0) in *BGR888_1X24*) code=BGR888_1X24 ;; esac
    fi
    media-ctl -d "$media" -r
    media-ctl -d "$media" -l "\"csi2\":$output -> \"$receiver\":0 [1]"
    for pad in "\"$entity\":0" '"csi2":0' "\"csi2\":$output"; do
        media-ctl -d "$media" -V "$pad [fmt:$code/${width}x$height field:none colorspace:$colours]"
    done
fi
