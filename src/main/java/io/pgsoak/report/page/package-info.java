/** The web page, and the HTML and Markdown reports. */
@NullMarked
package io.pgsoak.report.page;

import org.jspecify.annotations.NullMarked;
