# A GitHub Actions workflow: fails a pull request in which a test runs more statements or calls.
# Copy it to .github/workflows/, and point WRENCH at your copy of wrench's wheel or repository.
name: gate
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21 }
      - run: pipx install "$WRENCH"
        env: { WRENCH: "${{ vars.WRENCH }}" }
      - name: Record the tests of the base and of the change
        run: |
          git worktree add ../base "origin/$GITHUB_BASE_REF"
          (cd ../base && wrench exec -o "$RUNNER_TEMP/baseline" -- mvn --batch-mode test)
          wrench exec -o "$RUNNER_TEMP/build" -- mvn --batch-mode test
      - name: Compare each test
        run: >
          wrench diff "$RUNNER_TEMP/baseline" "$RUNNER_TEMP/build" --per request
          --max-increase statements=0% --max-increase calls=10%
          --format markdown >> "$GITHUB_STEP_SUMMARY"
