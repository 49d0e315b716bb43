<?xml version="1.0" encoding="UTF-8"?>
<!-- For the time before the logging keys apply, and for commands that never read them. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%msg%n%nopex</pattern>
    </encoder>
  </appender>
  <!-- What became of another tool's settings is known before the logging keys are. -->
  <logger name="io.pgsoak.app.cli.CommonOptions" level="INFO"/>
  <logger name="io.pgsoak.app.cli.CheckCommand" level="INFO"/>
  <root level="ERROR">
    <appender-ref ref="console"/>
  </root>
</configuration>
