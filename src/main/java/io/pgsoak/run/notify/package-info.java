/** Sends alerts to webhooks, Slack and Alertmanager. */
@NullMarked
package io.pgsoak.run.notify;

import org.jspecify.annotations.NullMarked;
