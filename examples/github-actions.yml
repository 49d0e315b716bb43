# A workflow for GitHub Actions that soaks each pull request, and fails if a limit is broken. See docs/ci.md.
# Copy it to .github/workflows/soak.yml, and set the repository variable PGSOAK_REPOSITORY to pgsoak's OWNER/NAME.
name: soak
on: pull_request

permissions:
  contents: read

jobs:
  soak:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      DURATION: 5m
      MAX_P99: 250ms
      MAX_STALL: 5s
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.PGSOAK_REPOSITORY }}
          path: pgsoak

      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven

      # The launcher builds pgsoak when it is first used.
      - name: Put pgsoak on the path
        run: echo "$GITHUB_WORKSPACE/pgsoak" >> "$GITHUB_PATH"

      # This is TPC-C on a private server. For your own load, check out your repository too and name its configuration.
      - name: Soak
        run: |
          pgsoak run --data-dir "$RUNNER_TEMP/soak" --port 0 --label "$GITHUB_SHA" \
            --warehouses 1 --rate 50 --duration "$DURATION" \
            --set limits.maxErrors=0 \
            --set limits.maxDropped=0 \
            --set limits.maxStall="$MAX_STALL" \
            --set limits.maxP99ByType.new_order="$MAX_P99" \
            --set limits.maxBloatGrowth=200MB \
            --fail-fast --fail-on unchecked-limit --junit junit.xml

      # 'pgsoak report' exits with 1 for an unsustainable run, which has already failed the step before.
      - name: Put the report into the job's summary
        if: always()
        run: |
          pgsoak report --data-dir "$RUNNER_TEMP/soak" --html report.html --markdown >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]

      - name: Keep the results
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: soak
          path: |
            junit.xml
            report.html
