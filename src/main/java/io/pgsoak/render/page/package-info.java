/** What is looked at in a browser or passed around: the page, the report as HTML and Markdown, and a comparison. */
@NullMarked
package io.pgsoak.render.page;

import org.jspecify.annotations.NullMarked;
