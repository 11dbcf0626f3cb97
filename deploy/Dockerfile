FROM python:3.12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends build-essential
COPY . /source
RUN python -m venv /opt/saijiki && /opt/saijiki/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
COPY --from=build /opt/saijiki /opt/saijiki
RUN useradd --create-home saijiki
USER saijiki
WORKDIR /home/saijiki
ENV PATH=/opt/saijiki/bin:$PATH NUMBA_CACHE_DIR=/home/saijiki/.cache/numba OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# Compile the parser now, so that a container does not on every start.
RUN python -c "from saijiki.agents.count import warm_up; warm_up()"
ENTRYPOINT ["saijiki"]
CMD ["--help"]
