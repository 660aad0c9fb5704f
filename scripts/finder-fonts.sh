#!/bin/bash
# Fetches the open fonts that the page finder's generator writes with, into FOLDER/written and
# FOLDER/printed. They come from the Fontsource packages, so this needs npm.
set -euo pipefail
mkdir -p "${1:?usage: finder-fonts.sh FOLDER}"/{written,printed}
cd "$1"

written="annie-use-your-telescope architects-daughter bad-script caveat cedarville-cursive chilanka
covered-by-your-grace dancing-script delicious-handrawn delius gaegu gloria-hallelujah gochi-hand
handlee homemade-apple indie-flower itim kalam mansalva marck-script nanum-pen-script neucha
oooh-baby patrick-hand playpen-sans poor-story reenie-beanie rock-salt sacramento schoolbell
shadows-into-light shantell-sans short-stack sriracha sue-ellen-francisco swanky-and-moo-moo
the-girl-next-door twinkle-star long-cang ma-shan-zheng"
printed="arimo tinos cousine carlito caladea gelasio open-sans roboto roboto-condensed lato
libre-franklin libre-baskerville source-sans-3 pt-serif oswald montserrat courier-prime eb-garamond
old-standard-tt roboto-slab dejavu-sans inter jost archivo-narrow noto-sans-sc noto-serif-sc
noto-sans-devanagari noto-sans-malayalam noto-sans-thai"

fetch() {
    archive=$(npm pack --silent "@fontsource/$2")
    tar -tzf "$archive" |
        grep -E "/$2-(latin|chinese-simplified|devanagari|malayalam|thai)-($3)\.woff$" |
        tar -xzf "$archive" --strip-components 2 -C "$1" -T -
    rm "$archive"
}
for name in $written; do fetch written "$name" 400-normal; done
for name in $printed; do fetch printed "$name" '400-normal|700-normal|400-italic'; done
