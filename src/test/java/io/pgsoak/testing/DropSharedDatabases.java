package io.pgsoak.testing;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Registered for every class, in {@code META-INF/services}. A JVM runs one class at a time. */
public final class DropSharedDatabases implements AfterAllCallback {
    @Override
    public void afterAll(ExtensionContext context) {
        TestServer.dropSharedDatabases();
    }
}
