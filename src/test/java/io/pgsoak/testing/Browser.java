package io.pgsoak.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.pgsoak.report.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.print.PrintOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * A real, headless browser. It can resolve no name, so that a request which should not be made is not. Only Chromium tells of
 * its console and its requests, and only it can change its screen.
 */
public final class Browser implements AutoCloseable {
    private static final List<String> FIREFOX = List.of("firefox-esr", "firefox");
    private static final List<String> GECKODRIVER = List.of("geckodriver");
    private static final List<String> PROGRAMS = List.of("chromium", "chromium-browser", "google-chrome");

    private final RemoteWebDriver driver;
    private final List<String> errors = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();

    public Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find(PROGRAMS).orElseThrow())
                .addArguments(
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--hide-scrollbars",
                        "--no-proxy-server",
                        "--disable-component-update",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL", LogType.PERFORMANCE, "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(find(List.of("chromedriver")).orElseThrow())
                        .build(),
                options);
        screen(1280, 800, "light");
    }

    private Browser(RemoteWebDriver driver) {
        this.driver = driver;
    }

    public static boolean hasFirefox() {
        return find(FIREFOX).isPresent() && find(GECKODRIVER).isPresent();
    }

    /** Empty unless it and its driver are on the PATH. */
    public static Optional<Browser> firefox() {
        return find(FIREFOX)
                .flatMap(program -> find(GECKODRIVER)
                        .map(gecko -> new Browser(new FirefoxDriver(
                                new GeckoDriverService.Builder()
                                        .usingDriverExecutable(gecko)
                                        .build(),
                                new FirefoxOptions()
                                        .setBinary(program.toPath())
                                        .addArguments("--headless", "--width=1280", "--height=900")
                                        .addPreference("network.proxy.type", 0)
                                        .addPreference("network.dns.disabled", true)))));
    }

    public static boolean isInstalled() {
        return find(PROGRAMS).isPresent() && find(List.of("chromedriver")).isPresent();
    }

    private static Optional<File> find(List<String> names) {
        return names.stream()
                .flatMap(name -> Splitter.on(File.pathSeparator)
                        .splitToStream(System.getenv("PATH"))
                        .map(directory -> new File(directory, name)))
                .filter(File::canExecute)
                .findFirst();
    }

    public Browser screen(int width, int height, String scheme) {
        chromium(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < 600));
        chromium(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        return this;
    }

    public void leave() {
        driver.get("about:blank");
    }

    /** Loads it afresh, and waits until it has drawn itself. */
    public Browser open(Object url) throws Exception {
        leave();
        driver.get(url.toString());
        return await("performance.getEntriesByName('drawn').length");
    }

    public Browser await(String condition) throws Exception {
        try {
            Await.until(condition, () -> (Boolean) script("return Boolean(" + condition + ")"));
        } catch (AssertionError e) {
            throw new AssertionError(
                    e.getMessage() + "; errors " + (driver instanceof ChromeDriver ? errors() : "unknown")
                            + " on the page: " + text("body"),
                    e);
        }
        return this;
    }

    public Browser awaitText(String selector, String text) throws Exception {
        return await(
                "document.querySelector(" + Json.write(selector) + ")?.innerText.includes(" + Json.write(text) + ")");
    }

    public Object script(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    public String text(String selector) {
        return (String) script("return document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    public WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    public int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Clicks the button or the link that has this text, or this label. */
    public Browser press(String label) throws Exception {
        String found =
                "[...document.querySelectorAll('button, a')].findLast(node => [node.textContent, node.ariaLabel].includes("
                        + Json.write(label) + "))";
        await(found);
        WebElement target =
                (WebElement) script("const node = " + found + "; node.scrollIntoView({block: 'center'}); return node");
        target.click();
        return this;
    }

    /** Types into whatever has the focus. */
    public Browser type(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
        return this;
    }

    /** Moves the pointer onto a chart, at a share of its width. */
    public Actions pointAt(String chart, double share) {
        WebElement plot = find("[data-chart=" + chart + "] .u-over");
        script("arguments[0].scrollIntoView({block: 'center'})", plot);
        return new Actions(driver).moveToElement(plot, (int) Math.round((share - 0.5) * plot.getSize().width), 0);
    }

    /** Keeps a picture in target/screenshots, for people to look at. */
    public Browser photograph(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
        return this;
    }

    /** What the console has complained of since it was last asked. */
    public List<String> errors() {
        for (LogEntry entry : driver.manage().logs().get(LogType.BROWSER)) {
            if (entry.getLevel().intValue() >= Level.WARNING.intValue()) {
                errors.add(entry.getMessage());
            }
        }
        return drain(errors);
    }

    /** What has been requested since it was last asked, without what a document holds itself. */
    public List<String> requests() {
        for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
            JsonNode message = Json.read(entry.getMessage()).path("message");
            String url = message.at("/params/request/url").asText();
            if (message.path("method").asText().equals("Network.requestWillBeSent")
                    && !url.matches("(?s)(data|blob|about):.*")) {
                requests.add(url);
            }
        }
        return drain(requests);
    }

    public void saveDownloadsIn(Path directory) {
        chromium("Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", directory.toString()));
    }

    @Override
    public void close() {
        driver.quit();
    }

    /** Prints the page, as a PDF. */
    public byte[] print() {
        return Base64.getDecoder().decode(driver.print(new PrintOptions()).getContent());
    }

    /** The text that a document shows with JavaScript off. */
    public String textWithoutScripts(Object url) {
        chromium("Emulation.setScriptExecutionDisabled", Map.of("value", true));
        try {
            driver.get(url.toString());
            return text("body");
        } finally {
            chromium("Emulation.setScriptExecutionDisabled", Map.of("value", false));
        }
    }

    public String clipboard() {
        chromium(
                "Browser.grantPermissions",
                Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
        return (String) script("return navigator.clipboard.readText()");
    }

    /** Whether all of an element is in the window, and clear of the bar at its top. */
    public boolean isOnScreen(String selector) {
        return (Boolean) script(
                "const { top, bottom, height } = document.querySelector(arguments[0]).getBoundingClientRect(); return height > 0 && top >= 46 && bottom <= innerHeight",
                selector);
    }

    private void chromium(String command, Map<String, Object> parameters) {
        ((ChromeDriver) driver).executeCdpCommand(command, parameters);
    }

    private static List<String> drain(List<String> list) {
        List<String> all = List.copyOf(list);
        list.clear();
        return all;
    }
}
