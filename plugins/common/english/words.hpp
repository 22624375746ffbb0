#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The little English that it takes to read an instruction. A list of words has a space between two of them.
namespace editgauge::english {

using Words = std::span<const std::string>;

std::vector<std::string> words_of(std::string_view text);
bool is_among(std::string_view word, std::string_view list);
bool has_any(Words words, std::string_view list);

inline constexpr std::string_view determiners =
    "the a an this that these those his her its their my your our some any all both each every another more other few "
    "several one two three four five six many single entire whole new just only";

inline constexpr std::string_view prepositions =
    "using upside in on at to into onto from with without for by as near next beside besides behind before above below "
    "under underneath beneath over across along around between inside outside against among atop toward towards "
    "through within off out up down away instead like than so that which who where while because if and or but";

inline constexpr std::string_view auxiliaries = "be is are was were should must can could would will has have had not";

/// In their bare form, as they follow "make the dog". Those that are also common nouns are left out.
inline constexpr std::string_view verbs =
    "look appear seem become wear hold carry eat drink lick read say show display contain smile laugh frown cry sit "
    "stand lie sleep jump run walk fall fly swim dance ride play kick throw catch raise lower lift open close turn "
    "face point wave hug bark grow glow disappear vanish";

inline constexpr std::string_view colours =
    "red orange yellow green blue purple violet pink brown black white grey gray blonde blond beige teal turquoise "
    "cyan magenta maroon navy gold golden silver colorful colourful";

/// What else can follow "make the table".
inline constexpr std::string_view qualities =
    "autumn autumnal wooden metallic striped dotted spotted checkered shiny rusty transparent empty full bald old "
    "older young younger big bigger large larger small smaller tall taller short shorter long longer thin thinner fat "
    "fatter darker lighter brighter happy sad angry wet dirty clean broken made covered further closer less very much "
    "slightly completely entirely bright dark light";

/// These say which side of an object changes, so the object itself is what to look for.
inline constexpr std::string_view aspects =
    "color colour colors colours material texture pattern shape size fur skin coat pose posture position expression "
    "appearance look style age gender breed type kind surface finish action";

inline constexpr std::string_view whole_picture =
    "image picture photo photograph scene view everything it this whole overall frame shot";

/// These fill the picture, unless they are to be replaced.
inline constexpr std::string_view places = "landscape cityscape city town village street room interior portrait world";

/// With one of these, an object may come to lie elsewhere in the picture.
inline constexpr std::string_view motions =
    "size position bigger larger smaller taller shorter wider narrower huge tiny closer nearer further farther higher "
    "lower "
    "forward forwards backward backwards drive walk run jump fly swim";

inline constexpr std::string_view backgrounds = "background backdrop surroundings environment setting scenery location";

inline constexpr std::string_view styles =
    "style stylize stylise stylized cartoon anime manga watercolor watercolour painting sketch drawing illustration "
    "comic ghibli pixar disney lego claymation impressionist impressionism cubist cyberpunk steampunk pixel pixelated "
    "ukiyo-e gogh picasso monet art artwork render 3d realistic photorealistic mosaic origami minecraft canny "
    "depth-map vibe vibes";

inline constexpr std::string_view weathers =
    "weather season rain rainy raining snow snowy snowing snowfall fog foggy mist misty storm stormy sunny cloudy "
    "overcast winter summer spring autumn night nighttime day daytime daylight dusk dawn sunset sunrise evening "
    "morning";

inline constexpr std::string_view tones =
    "tone tones filter lighting brightness contrast saturation exposure hue sharpness resolution quality mood "
    "atmosphere vignette grain noise blur haze sepia grayscale greyscale monochrome black-and-white vintage retro "
    "warmer cooler warm cool brighter darker brighten darken sharpen sharper denoise deblur dehaze enhance restore "
    "upscale colorize colourise colourize colorise desaturate saturate vibrant vivid relight color colour colors "
    "colours hdr glow cast balance";

}  // namespace editgauge::english
