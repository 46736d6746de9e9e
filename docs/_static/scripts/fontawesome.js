/* Stands in for the theme's 1.5 MB script. Its style sheet draws the same icons from a font. */
